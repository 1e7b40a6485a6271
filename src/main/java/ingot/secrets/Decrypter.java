package ingot.secrets;

/** Opens what was encrypted to the daemon's key. */
public interface Decrypter {
    byte[] decrypt(String armored) throws Age.Failure;
}
