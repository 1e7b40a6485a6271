package ingot.cli;

/** Where {@code watch} gets its news. */
interface Feed {
    /** It may block. A {@link Refusal} or a {@link ingot.git.GitException} says why there is none just now. */
    Standings read();
}
