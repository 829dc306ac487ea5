package io.joinpilot;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.joinpilot.hive.read.FiguresAtHand;
import io.joinpilot.hive.read.JoinSite;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.joinpilot");

  @Test
  void decidingAndTheCommandLineNeedNeitherHiveNorHadoop() {
    noClasses()
        .that()
        .resideInAnyPackage(
            "io.joinpilot.join",
            "io.joinpilot.plan",
            "io.joinpilot.estimate",
            "io.joinpilot.rules",
            "io.joinpilot.decide",
            "io.joinpilot.report",
            "io.joinpilot.suggest",
            "io.joinpilot.trial",
            "io.joinpilot.cli")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache..", "io.joinpilot.hive..", "io.joinpilot.lifecycle")
        .check(CLASSES);
  }

  @Test
  void noPackageDependsOnItselfThroughAnother() {
    slices().matching("io.joinpilot.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theLogNeedsNoHive() {
    noClasses()
        .that()
        .resideInAnyPackage("io.joinpilot.log", "io.joinpilot.feedback")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hadoop.hive..", "io.joinpilot.hive..")
        .check(CLASSES);
  }

  @Test
  void readingHivesPlanKnowsNothingOfRulesOrSettings() {
    noClasses()
        .that()
        .resideInAnyPackage("io.joinpilot.hive..", "io.joinpilot.rewrite..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.joinpilot.rules",
            "io.joinpilot.config",
            "io.joinpilot.lifecycle",
            "io.joinpilot.udtf")
        .check(CLASSES);
  }

  @Test
  void figuresThatDependOnEarlierLookUpsAreTakenOnlyOnceAJoinIsDecided() {
    noClasses()
        .that()
        .haveNameNotMatching(".*\\.(DecidedJoin|FinalJoin)")
        .should()
        .callConstructor(FiguresAtHand.class, JoinSite.class)
        .check(CLASSES);
  }

  @Test
  void onlyTheListNamesARewritesClasses() {
    for (JavaPackage rewrite : CLASSES.getPackage("io.joinpilot.rewrite").getSubpackages()) {
      noClasses()
          .that()
          .resideOutsideOfPackage(rewrite.getName())
          .and()
          .doNotHaveFullyQualifiedName("io.joinpilot.rewrite.Rewrites")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(rewrite.getName())
          .check(CLASSES);
    }
  }
}
