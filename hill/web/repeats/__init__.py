"""Make each write happen once, and give a repeated request the first answer. Start at guard.init_app().

A form carries a random key from the `csrf()` macro, and a program sends one as `Idempotency-Key`.
Views need to know nothing of this.
"""
