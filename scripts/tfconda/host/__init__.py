"""Probes this machine: its GPUs, CPU, memory, disk and toolkits."""
