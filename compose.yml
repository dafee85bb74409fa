services:
  server:
    build: .
    init: true
    # Only this machine can connect. To open the server to a class, take out "127.0.0.1:".
    # To reach the page under a host name, and to have that in invitations,
    # add: command: ["--public-url", "http://YOUR-HOST:8080"]
    ports:
      - "127.0.0.1:8765:8765"
      - "127.0.0.1:8080:8080"
