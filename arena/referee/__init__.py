"""One game between players: the two protocols, faults and benching."""
