from mjc.cli import main

raise SystemExit(main())
