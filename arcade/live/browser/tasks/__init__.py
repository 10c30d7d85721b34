"""MiniWoB++ tasks, played offline."""
