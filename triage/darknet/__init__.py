"""What is known of darknet: its signals and findings, and the arithmetic behind them."""
