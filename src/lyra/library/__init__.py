"""The library: imported chats and documents."""
