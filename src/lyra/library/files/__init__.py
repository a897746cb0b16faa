"""From a path to the chats and documents in it. Nothing here touches the database."""
