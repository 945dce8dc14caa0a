# REPLICAS=4 docker compose up --build, then open http://127.0.0.1:8000
services:
  proxy:
    image: nginx:stable-alpine
    ports: ["127.0.0.1:8000:8000"]
    configs: [{ source: nginx, target: /etc/nginx/nginx.conf }]
    volumes: ["./deploy/nginx.conf:/etc/nginx/site.conf:ro"]
    ulimits: { nofile: 65536 }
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
      GIN_ARCHIVE: /data/archive
    volumes: ["archive:/data"]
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
    volumes: ["archive:/data"]
    healthcheck: { disable: true } # the image's check is for the web service
    depends_on:
      redis: { condition: service_healthy }
    restart: unless-stopped

  redis:
    image: redis:8-alpine
    command: >-
      redis-server --appendonly yes --appendfsync always
      --maxmemory ${REDIS_MAX_MEMORY:-1gb} --maxmemory-policy noeviction
    volumes: ["games:/data"]
    healthcheck:
      test: ["CMD-SHELL", "redis-cli ping | grep -q PONG"]
      interval: 5s
    restart: unless-stopped

configs:
  nginx: # the image's own file allows 1,024 connections, and each stream takes two
    content: |
      worker_processes auto;
      events { worker_connections 60000; }
      http { include /etc/nginx/site.conf; }

volumes:
  games:
  archive:
