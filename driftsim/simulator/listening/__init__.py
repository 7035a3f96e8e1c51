"""What an agent's turn means. A listener may see secrets, and so returns only choices from closed lists."""
