# Move generation: the player's reach, single pushes and pulls, and macro moves.
