// Rules for paths in a file system. Each is a NameRule.

export function backstepFault(path: string): string | undefined {
  return path.includes("..") && path.split("/").includes("..") ? 'a path cannot step up with ".."' : undefined;
}

export function relativePathFault(path: string): string | undefined {
  return path.startsWith("/") ? 'expected a relative path, without the leading "/"' : backstepFault(path);
}

/** A file that the kubelet writes into a volume, where it keeps names such as `..data` for itself. */
export function volumeFileFault(path: string): string | undefined {
  return path.startsWith("..") ? 'a path cannot start with ".."' : relativePathFault(path);
}
