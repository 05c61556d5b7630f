"""Speed, memory and accuracy, measured on the real data in ../shared."""

import os

# As the rams command has it, for us and for our peers alike.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
