package ingot.bmc;

import java.util.concurrent.CompletionStage;

/** An open serial console. */
public interface SerialConsole {
    void send(byte[] input);

    /** Completes when either side has ended it. */
    CompletionStage<Void> ended();

    void close();
}
