# Build and push the image, name it below, and give the settings in a secret:
#   kubectl create secret generic gin-rummy --from-literal=REDIS_URL=rediss+cluster://... \
#     --from-literal=GIN_API_KEYS="$(openssl rand -hex 24)"
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gin-rummy
spec:
  replicas: 3
  selector:
    matchLabels: { app: gin-rummy }
  strategy:
    rollingUpdate: { maxUnavailable: 0 }
  template:
    metadata:
      labels: { app: gin-rummy }
    spec:
      terminationGracePeriodSeconds: 30
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: gin-rummy
          image: gin-rummy:1.3.0
          ports:
            - { name: http, containerPort: 8000 }
          envFrom:
            - secretRef: { name: gin-rummy }
          env:
            # These two are named so that they are required. Without them, each pod would keep
            # its own games, and anyone could use the service.
            - name: REDIS_URL
              valueFrom:
                secretKeyRef: { name: gin-rummy, key: REDIS_URL }
            - name: GIN_API_KEYS
              valueFrom:
                secretKeyRef: { name: gin-rummy, key: GIN_API_KEYS }
            - { name: WEB_CONCURRENCY, value: "2" }
            - { name: GIN_TRUSTED_PROXIES, value: "1" }
            - { name: GIN_COMPUTE_WORKERS, value: "0" }  # they have a deployment of their own
          resources:
            requests: { cpu: "2", memory: 512Mi }
            limits: { memory: 1Gi }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            # A migration waits for the old pods to stop, and they stop only if this one is ready.
            httpGet: { path: "/readyz?upgrading=true", port: http }
            timeoutSeconds: 3
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 3
          lifecycle:
            preStop:  # time for the endpoint to be withdrawn before draining starts
              exec: { command: [sleep, "5"] }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { medium: Memory }
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gin-rummy-worker
spec:
  replicas: 2
  selector:
    matchLabels: { app: gin-rummy-worker }
  template:
    metadata:
      labels: { app: gin-rummy-worker }
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: worker
          image: gin-rummy:1.3.0
          args: [worker]
          envFrom:
            - secretRef: { name: gin-rummy }
          env:
            - name: REDIS_URL
              valueFrom:
                secretKeyRef: { name: gin-rummy, key: REDIS_URL }
            - name: GIN_API_KEYS
              valueFrom:
                secretKeyRef: { name: gin-rummy, key: GIN_API_KEYS }
          resources:
            requests: { cpu: "1", memory: 256Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
      volumes:
        - name: tmp
          emptyDir: { medium: Memory }
---
apiVersion: v1
kind: Service
metadata:
  name: gin-rummy
spec:
  selector: { app: gin-rummy }
  ports:
    - { port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: gin-rummy
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: gin-rummy }
