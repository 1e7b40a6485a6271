package ingot.git;

import ingot.fleet.SourceFile;
import java.util.SortedMap;

/** The files below {@code --path} in one commit, by their path from there. */
public record Snapshot(String commit, SortedMap<String, SourceFile> files) {}
