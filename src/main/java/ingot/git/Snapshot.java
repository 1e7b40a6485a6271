package ingot.git;

import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import java.util.SortedMap;

/** The files below {@code --path} in one commit, by their path from there, and the way to the commit's others. */
public record Snapshot(String commit, SortedMap<String, SourceFile> files, OutsideFiles around) {}
