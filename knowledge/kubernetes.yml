---
name: kubernetes
kinds:
  - kind: credential_store
    names: [/root/.kube/config, /home/*/.kube/config, /var/lib/*/.kube/config]
    reason: kubectl looks for its login there.
  - kind: key_store
    names: [/etc/kubernetes/pki/**, /etc/kubernetes/*.conf, /var/lib/kubelet/pki/*]
    reason: kubeadm keeps the cluster's keys there.
