package ingot;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** The other packages of ingot that a package may use. ArchitectureTest holds every package to its list. */
@Target(ElementType.PACKAGE)
public @interface MayUse {
    /** Names below {@code ingot}. One that ends in two dots includes its sub-packages. */
    String[] value();
}
