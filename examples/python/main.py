"""Calls edges.ins on a picture and on views of it. README.md says how to run it."""

import edges
import numpy as np

picture = np.zeros((6, 12), np.uint8)
picture[2:, 3:9] = 200

marks, count = edges.edges(picture, 300)
print(count, "marks")
for row in marks:
    print("".join(np.where(row, "#", ".")))

# A crop, upside down: the kernel reads the picture's own memory.
print(edges.edges(picture[::-1, :6], threshold=300)[1], "in the left half")

# A transposed view is copied in, and this one is copied out.
turned = np.empty((6, 12), bool)
edges.edges(picture.T, 300, out=turned.T, threads=1)
print("the same when turned:", np.array_equal(turned, marks))
