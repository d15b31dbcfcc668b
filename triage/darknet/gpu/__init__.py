"""What is known of NVIDIA's GPUs, toolkits, cuDNN and drivers, apart from any one report."""
