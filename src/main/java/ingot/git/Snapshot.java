package ingot.git;

import ingot.fleet.source.OutsideFiles;
import ingot.fleet.source.SourceFile;
import java.util.SortedMap;

/**
 * The fleet's files in one commit.
 *
 * @param files the files below {@code --path}, by their path from there
 * @param around reads the commit's other files, which a Fleet may include
 */
public record Snapshot(String commit, SortedMap<String, SourceFile> files, OutsideFiles around) {}
