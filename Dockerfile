FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo install --locked --path kit/c4-cli --root /out

FROM debian:bookworm-slim
COPY --from=build /out/bin/c4 /usr/local/bin/c4
USER nobody
EXPOSE 8765 8080
ENTRYPOINT ["c4", "serve", "--host", "0.0.0.0"]
