@rem Only "test -e PATH" and "test -f PATH".
@if exist %2 (exit /b 0) else exit /b 1
