# REPLICAS=4 docker compose up --build, then open http://127.0.0.1:8000
services:
  proxy:
    image: nginx:stable-alpine
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["./deploy/nginx.conf:/etc/nginx/conf.d/default.conf:ro"]
    depends_on:
      gin: { condition: service_healthy, restart: true }
    restart: unless-stopped

  gin:
    build: .
    deploy:
      replicas: ${REPLICAS:-2}
    environment: &settings
      REDIS_URL: redis://redis:6379
      GIN_TRUSTED_PROXIES: "1"
      GIN_COMPUTE_WORKERS: "0" # they have a service of their own
      GIN_API_KEYS: ${GIN_API_KEYS:-}
    depends_on:
      redis: { condition: service_healthy }
    stop_grace_period: 20s
    restart: unless-stopped

  worker:
    build: .
    command: worker
    deploy:
      replicas: ${WORKERS:-1}
    environment: *settings
    healthcheck: { disable: true } # the image's check is for the web service
    depends_on:
      redis: { condition: service_healthy }
    restart: unless-stopped

  redis:
    image: redis:8-alpine
    command: redis-server --appendonly yes --appendfsync always --maxmemory-policy noeviction
    volumes: ["games:/data"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
    restart: unless-stopped

volumes:
  games:
