services:
  server:
    build: .
    init: true
    # Only this machine can connect. To open the server to a class, take out "127.0.0.1:".
    ports:
      - "127.0.0.1:8765:8765"
      - "127.0.0.1:8080:8080"
