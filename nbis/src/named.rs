//! The pipelines that the command and the manual know by name.

use std::fmt;

use clap::ValueEnum;
use minutia::Engine;
use minutia::pipeline::{Pipeline, Verification};
use minutia::twist::TwistOptions;

use crate::ports::{bozorth3, mindtct};

/// A pipeline by its name, which it prints as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum NamedPipeline {
    /// MINDTCT and BOZORTH3
    Nbis,
    /// MINDTCT and BOZORTH3, with the twist
    NbisTwist,
    /// MINDTCT, the default verifier with no correction, and BOZORTH3
    NbisDropped,
    /// MINDTCT, the default verifier and BOZORTH3
    NbisVerified,
    /// MINDTCT, the default verifier and BOZORTH3, with the twist
    NbisVerifiedTwist,
    /// MINDTCT's minutiae as they are and the built-in matcher, with no image
    NbisTemplates,
    /// The built-in extractor and matcher
    Builtin,
}

impl NamedPipeline {
    /// The pipeline that the name stands for.
    pub fn build(self) -> Pipeline {
        self.build_with(Engine::default())
    }

    /// The same, with the models of `engine` in its built-in stages.
    pub fn build_with(self, engine: Engine) -> Pipeline {
        let nbis = Pipeline::builder().extractor(mindtct).matcher(bozorth3);
        let verified = nbis.clone().verification(Verification::DropAndCorrect);
        let stages = match self {
            Self::Nbis => nbis,
            Self::NbisTwist => nbis.twist(TwistOptions::default()),
            Self::NbisDropped => nbis.verification(Verification::Drop),
            Self::NbisVerified => verified,
            Self::NbisVerifiedTwist => verified.twist(TwistOptions::default()),
            Self::NbisTemplates => Pipeline::builder().extractor(mindtct).minutiae_only(),
            Self::Builtin => Pipeline::builder(),
        };
        stages
            .engine(engine)
            .build()
            .expect("the named stages are valid")
    }
}

impl fmt::Display for NamedPipeline {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let value = self.to_possible_value().expect("no pipeline is hidden");
        f.write_str(value.get_name())
    }
}
