import sys

from vclass.cli.main import main

sys.exit(main())
