# This has not been run on a cluster. It passes `kubernetes-validate --strict` for Kubernetes 1.37, and its two shell
# commands have run locally with the mock.
#
# Set `image` to one of your own with `sh` and the binary, and put the experiment's flags in `args`. The volume needs
# ReadWriteMany and file locks. The embedded sandbox needs no privileges.
#
#   kubectl create secret generic harnesslab --from-env-file=.env
#   kubectl apply -f examples/cluster/kubernetes.yaml
#   kubectl wait --for=condition=complete --timeout=24h job/harnesslab-shards
#   kubectl patch job harnesslab-report -p '{"spec":{"suspend":false}}'   # writes results/big/merged on the volume
#
# If a shard fails for good, `wait` runs until its timeout. Delete both Jobs and apply the file again to resume.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: harnesslab
spec:
  accessModes: [ReadWriteMany]
  resources:
    requests:
      storage: 5Gi
---
apiVersion: batch/v1
kind: Job
metadata:
  name: harnesslab-shards
spec:
  completionMode: Indexed
  completions: 4 # Keep SHARDS equal to this.
  parallelism: 4
  backoffLimitPerIndex: 3
  podFailurePolicy:
    rules:
      - action: Ignore # An eviction uses up no retry.
        onPodConditions: [{ type: DisruptionTarget, status: "True" }]
      - action: FailIndex # Bad usage or input, which a retry cannot fix.
        onExitCodes: { operator: In, values: [2] }
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: shard
          image: registry.example.com/harnesslab:0.1.0 # Yours, with sh and harnesslab on its PATH.
          workingDir: /data
          command:
            - sh
            - -ec
            - |
                index=$((JOB_COMPLETION_INDEX + 1))
                folder="$OUT/shard-$index"
                if [ -f "$folder/experiment.json" ]; then set -- "$@" --resume "$folder"; fi
                exec harnesslab experiment "$@" --shard "$index/$SHARDS" --out "$folder"
            - sh
          args: [--backend, deepseek, --max-cost, "2"] # The experiment's flags. The limit is for each shard.
          env:
            - { name: SHARDS, value: "4" }
            - { name: OUT, value: results/big }
            - name: DEEPSEEK_API_KEY
              valueFrom:
                secretKeyRef: { name: harnesslab, key: DEEPSEEK_API_KEY }
          volumeMounts: [{ name: data, mountPath: /data }]
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: harnesslab }
---
apiVersion: batch/v1
kind: Job
metadata:
  name: harnesslab-report
spec:
  suspend: true # One Job cannot wait for another. Release this when the shards have ended.
  backoffLimit: 0
  template:
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      containers:
        - name: report
          image: registry.example.com/harnesslab:0.1.0
          workingDir: /data
          command: [sh, -ec, 'exec harnesslab report "$OUT"/shard-* --out "$OUT/merged"']
          env:
            - { name: OUT, value: results/big }
          volumeMounts: [{ name: data, mountPath: /data }]
      volumes:
        - name: data
          persistentVolumeClaim: { claimName: harnesslab }
