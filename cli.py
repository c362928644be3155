from fpmsql.cli import main

raise SystemExit(main())
