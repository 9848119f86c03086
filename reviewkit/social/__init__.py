"""What `reviewkit brands` calls: opinions without stars, in English, Hindi and Hinglish."""
