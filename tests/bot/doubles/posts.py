"""Issues to open in tests."""

VAGUE = "Training crashes with an error after a few seconds. What is wrong?"
QUESTION = "Can you explain the theory behind it, as in the paper?"  # No answer covers it.
QUESTION_TITLE = "Why is a sigmoid used for the box centre?"

OUT_OF_MEMORY = """Training stops at once on Ubuntu.
```
$ ./darknet detector train data/obj.data cfg/yolo-obj.cfg yolov4.conv.137
 CUDA-version: 11040 (11040), cuDNN: 8.2.2, GPU count: 1
 0 : compute_capability = 750, cudnn_half = 0, GPU: GeForce RTX 2060
mini_batch = 16, batch = 64, time_steps = 1, train = 1
 Try to set subdivisions=64 in your cfg-file.
CUDA status Error: file: ./src/dark_cuda.c : () : line: 373 : build time: Oct 11 2021 - 10:12:31
 CUDA Error: out of memory
```
"""


def missing_file(path="data/train.txt"):
    return f"""It stops before training.
```
$ ./darknet detector train data/obj.data cfg/yolo-obj.cfg yolov4.conv.137
Couldn't open file: {path}
```
"""


def heading(comment):
    return next(line for line in comment.splitlines() if line.startswith("### "))
