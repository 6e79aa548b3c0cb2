"""Where the tiles of the grid lie. Each group of items starts on a line of its own."""

import numpy as np

from vclass.core.items import Array


class GridLines:
    def __init__(self, starts: Array, count: int, per_line: int) -> None:
        """`starts` holds the position of each group's first item, beginning with 0."""
        self._starts, self._ends, self._per_line = starts, np.r_[starts[1:], count], per_line
        self._first_lines = np.r_[0, np.cumsum(-(-(self._ends - starts) // per_line))]
        self.count = int(self._first_lines[-1])

    def place(self, position: int) -> tuple[int, int]:
        """The line and the column."""
        group = int(np.searchsorted(self._starts, position, "right")) - 1
        line, column = divmod(position - int(self._starts[group]), self._per_line)
        return int(self._first_lines[group]) + line, column

    def group_of(self, line: int) -> int:
        return int(np.searchsorted(self._first_lines, line, "right")) - 1

    def first_on(self, line: int) -> int:
        """The position of the line's first item; past the last line, the number of items."""
        if line >= self.count:
            return int(self._ends[-1])
        group = self.group_of(line)
        return int(self._starts[group] + (line - self._first_lines[group]) * self._per_line)
