"""Names for the types that the package passes around."""

from datetime import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
# Nested JSON values, and two-dimensional `Floats`: what is saved, restored and merged.
State = dict[str, Any]
Time = datetime | np.datetime64 | float
