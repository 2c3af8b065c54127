"""What a wrong probability costs the methods that use it."""
