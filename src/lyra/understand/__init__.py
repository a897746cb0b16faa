"""Reading a message: the gate, and the two interpreters. They propose, and never write."""
