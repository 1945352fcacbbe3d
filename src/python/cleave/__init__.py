from cleave.errors import BadInput, CaseWarning, RunFailed
from cleave.mesh import Mesh

__all__ = ["BadInput", "CaseWarning", "Mesh", "RunFailed"]
