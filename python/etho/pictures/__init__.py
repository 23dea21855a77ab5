"""Pictures of worlds, trees and circuits."""

from .worlds import plot, world_png

__all__ = ["plot", "world_png"]
