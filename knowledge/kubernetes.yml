---
name: kubernetes
kinds:
  - kind: credential_store
    names: [/root/.kube/config, /home/*/.kube/config, /var/lib/*/.kube/config]
    reason: kubectl looks for its login there.
  - kind: key_store
    names: [/etc/kubernetes/pki/**, /etc/kubernetes/*.conf, /var/lib/kubelet/pki/*]
    reason: kubeadm keeps the cluster's keys there.
noise:
  - subjects:
      - /run/calico/**
      - /run/k3s/containerd/**
      - /var/lib/calico/*
      - /var/lib/kubelet/*_checkpoint
      - /var/lib/kubelet/*_state
      - /var/lib/kubelet/pods/*-*-*-*-*/**
      - /var/lib/rancher/*/agent/containerd/*/**
      - /var/log/calico/cni/*.log
      - /var/log/containers/*_*_*.log
      - /var/log/pods/*_*_*/**
    reason: Kubernetes keeps the volumes and logs of pods, which come and go.
  - kind: firewall
    subjects:
      - "* * KUBE-SERVICES"
      - "* * KUBE-EXTERNAL-SERVICES"
      - "* * KUBE-NODEPORTS"
      - "* * KUBE-PROXY-FIREWALL"
      - "* * KUBE-SVC-*"
      - "* * KUBE-SVL-*"
      - "* * KUBE-SEP-*"
      - "* * KUBE-EXT-*"
      - "* * KUBE-FW-*"
      - "* * KUBE-XLB-*"
      - "* * KUBE-POD-FW-*"
      - "* * KUBE-NWPLCY-*"
      - "* * KUBE-ROUTER-*"
      - "* * cali-*"
      - "* kube-proxy *"
    reason: kube-proxy and the pod network write these chains anew whenever a pod comes or goes.
  - kind: mount
    subjects:
      - /run/k3s/containerd/*/**
      - /var/lib/kubelet/pods/*-*-*-*-*/**
      - /var/lib/kubelet/plugins/*/**
    reason: Kubernetes mounts these for its pods.
