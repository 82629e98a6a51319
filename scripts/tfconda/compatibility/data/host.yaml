# What our recipes ask of the machine that builds.
glibc: 2.28

# In GiB. Below `least` a build is refused; below `advised` it gets a warning.
memory: {least: 5, advised: 6, source: [tfconda]}  # one nvcc takes up to 3.5, and Bazel runs beside it
# What earlier builds left in work/ and cache/ counts towards both, but `spare` must be free whatever they left.
disk: {least: 12, advised: 30, spare: 2, source: [tfconda]}  # a first build leaves 11 GB in the cache

file_systems:
  - types: [vfat, msdos, exfat]
    fails: which has no symbolic links; conda and Bazel need them.
    source: [tfconda]
  - types: [nfs, nfs4, lustre, gpfs, beegfs, ceph, cifs, smb3, fuse.sshfs]
    doubt: a network file system, where Bazel is slow and can fail to lock or delete files.
    source: [report]
  - types: [9p, drvfs, ntfs, ntfs3, fuseblk, vboxsf]
    doubt: a Windows or shared disk, which is slow and may not keep links and upper case.
    source: [tfconda]
  - types: [tmpfs]
    doubt: which takes its space from the memory that the compilers need.
    source: [tfconda]
