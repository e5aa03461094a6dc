apiVersion: v2
name: solido
description: Verified materials calculations with Quantum ESPRESSO, on a cluster's CPU and GPU nodes
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.29.0-0"
