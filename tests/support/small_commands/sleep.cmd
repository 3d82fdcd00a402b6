@python -c "import time; time.sleep(%1)"
