package ingot.fleet;

/** A file of the repository, read only when it is needed. */
public interface SourceFile {
    /** Equal for equal content. */
    String id();

    long size();

    /** A symbolic link, which is never followed. */
    boolean link();

    byte[] bytes();
}
