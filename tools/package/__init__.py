"""The tarball and the wheel, which hold one relocatable tree."""
