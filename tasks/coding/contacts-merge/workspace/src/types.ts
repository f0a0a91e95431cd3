export interface Company {
  /** Unique. */
  id: number;
  /** Never empty, and plain ASCII. */
  name: string;
  /** Two capital letters. Never empty. */
  country: string;
  /** These three are "" when missing. */
  website: string;
  phone: string;
  taxId: string;
  employees: number | null;
  source: "registry" | "billing" | "crm" | "import";
  /** YYYY-MM-DD. */
  updated: string;
  tags: string[];
  doNotContact: boolean;
}
