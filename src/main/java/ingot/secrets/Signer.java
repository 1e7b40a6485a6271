package ingot.secrets;

/** Signs text, so that only someone who has the daemon's key can produce the same signature. */
public interface Signer {
    /** Returns a signature of 64 hex digits, which differs for every purpose and text. */
    String sign(String purpose, String text);
}
