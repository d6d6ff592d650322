"""One game in play: its seats, clocks and faults. The rules are the dealer's business."""
