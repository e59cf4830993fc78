"""arXiv's category codes in words, since "cs.LG" would match no one's query."""

ARCHIVES = {
    "astro-ph": "astrophysics", "cond-mat": "condensed matter", "cs": "computer science",
    "econ": "economics", "eess": "electrical engineering",
    "gr-qc": "general relativity and quantum cosmology",
    "hep-ex": "experimental high energy physics", "hep-lat": "lattice high energy physics",
    "hep-ph": "high energy physics phenomenology", "hep-th": "theoretical high energy physics",
    "math": "mathematics", "math-ph": "mathematical physics", "nlin": "nonlinear sciences",
    "nucl-ex": "experimental nuclear physics", "nucl-th": "nuclear theory", "physics": "physics",
    "q-bio": "quantitative biology", "q-fin": "quantitative finance",
    "quant-ph": "quantum physics", "stat": "statistics",
}  # fmt: skip

SUBJECTS = {
    "astro-ph": {
        "CO": "cosmology", "EP": "planetary astrophysics", "GA": "galaxies",
        "HE": "high energy astrophysics", "IM": "astronomical instruments",
        "SR": "solar and stellar astrophysics",
    },
    "cond-mat": {
        "dis-nn": "disordered systems", "mes-hall": "nanoscale physics",
        "mtrl-sci": "materials science", "quant-gas": "quantum gases", "soft": "soft matter",
        "stat-mech": "statistical mechanics", "str-el": "strongly correlated electrons",
        "supr-con": "superconductivity",
    },
    "cs": {
        "AI": "artificial intelligence", "AR": "hardware architecture",
        "CC": "computational complexity", "CE": "computational engineering",
        "CG": "computational geometry", "CL": "natural language processing",
        "CR": "cryptography and security", "CV": "computer vision", "CY": "computers and society",
        "DB": "databases", "DC": "distributed and parallel computing", "DL": "digital libraries",
        "DM": "discrete mathematics", "DS": "data structures and algorithms",
        "ET": "emerging technologies", "FL": "formal languages and automata", "GR": "graphics",
        "GT": "game theory", "HC": "human-computer interaction", "IR": "information retrieval",
        "IT": "information theory", "LG": "machine learning", "LO": "logic",
        "MA": "multiagent systems", "MM": "multimedia", "MS": "mathematical software",
        "NA": "numerical analysis", "NE": "neural and evolutionary computing", "NI": "networking",
        "OS": "operating systems", "PF": "performance", "PL": "programming languages",
        "RO": "robotics", "SC": "symbolic computation", "SD": "sound",
        "SE": "software engineering", "SI": "social networks", "SY": "systems and control",
    },
    "econ": {
        "EM": "econometrics", "TH": "theoretical economics",
    },
    "eess": {
        "AS": "audio and speech processing", "IV": "image and video processing",
        "SP": "signal processing", "SY": "systems and control",
    },
    "math": {
        "AC": "commutative algebra", "AG": "algebraic geometry",
        "AP": "partial differential equations", "AT": "algebraic topology",
        "CA": "classical analysis", "CO": "combinatorics", "CT": "category theory",
        "CV": "complex variables", "DG": "differential geometry", "DS": "dynamical systems",
        "FA": "functional analysis", "GN": "general topology", "GR": "group theory",
        "GT": "geometric topology", "HO": "history of mathematics", "IT": "information theory",
        "KT": "K-theory and homology", "LO": "logic", "MG": "metric geometry",
        "MP": "mathematical physics", "NA": "numerical analysis", "NT": "number theory",
        "OA": "operator algebras", "OC": "optimization and control", "PR": "probability",
        "QA": "quantum algebra", "RA": "rings and algebras", "RT": "representation theory",
        "SG": "symplectic geometry", "SP": "spectral theory", "ST": "statistics theory",
    },
    "nlin": {
        "AO": "self-organizing systems", "CD": "chaotic dynamics", "CG": "cellular automata",
        "PS": "pattern formation and solitons", "SI": "integrable systems",
    },
    "physics": {
        "acc-ph": "accelerator physics", "ao-ph": "atmospheric and oceanic physics",
        "app-ph": "applied physics", "atm-clus": "atomic and molecular clusters",
        "atom-ph": "atomic physics", "bio-ph": "biological physics", "chem-ph": "chemical physics",
        "class-ph": "classical physics", "comp-ph": "computational physics",
        "data-an": "data analysis", "ed-ph": "physics education", "flu-dyn": "fluid dynamics",
        "geo-ph": "geophysics", "hist-ph": "history and philosophy of physics",
        "ins-det": "instruments and detectors", "med-ph": "medical physics", "optics": "optics",
        "plasm-ph": "plasma physics", "pop-ph": "popular physics", "soc-ph": "physics and society",
        "space-ph": "space physics",
    },
    "q-bio": {
        "BM": "biomolecules", "CB": "cell behavior", "GN": "genomics", "MN": "molecular networks",
        "NC": "neurons and cognition", "PE": "populations and evolution",
        "QM": "quantitative methods", "SC": "subcellular processes", "TO": "tissues and organs",
    },
    "q-fin": {
        "CP": "computational finance", "EC": "economics", "MF": "mathematical finance",
        "PM": "portfolio management", "PR": "pricing of securities", "RM": "risk management",
        "ST": "statistical finance", "TR": "trading",
    },
    "stat": {
        "AP": "applied statistics", "CO": "computational statistics", "ME": "statistical methods",
        "ML": "machine learning", "TH": "statistics theory",
    },
}  # fmt: skip


def subjects_of(code: str) -> list[str]:
    """A code that is not arXiv's own, such as an ACM class, has none."""
    archive, _, subject = code.partition(".")
    names = SUBJECTS.get(archive, {}).get(subject), ARCHIVES.get(archive)
    return [name for name in names if name]
