import sys

from streamf1.cli import main

sys.exit(main())
