import os

# As the rams command has it. Another number of threads would round differently.
os.environ["OPENBLAS_NUM_THREADS"] = "1"
